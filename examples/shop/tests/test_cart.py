import pytest
from shop.cart import discounted, subtotal


def test_subtotal_adds_the_prices() -> None:
    assert subtotal([250, 100]) == 350


def test_discount_comes_off_the_amount() -> None:
    assert discounted(1000, 10) == 900


def test_discount_cannot_exceed_the_price() -> None:
    with pytest.raises(ValueError):
        discounted(1000, 101)

from shop.shipping import shipping_cost


def test_shipping_is_free_from_the_threshold() -> None:
    assert shipping_cost(4999) == 499
    assert shipping_cost(5000) == 0

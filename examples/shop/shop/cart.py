def subtotal(prices: list[int]) -> int:
    return sum(prices)


def discounted(amount: int, percent: int) -> int:
    if percent > 100:
        raise ValueError("a discount cannot exceed the price")
    return amount - amount * percent // 100

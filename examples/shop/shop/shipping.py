def shipping_cost(amount: int) -> int:
    if amount >= 5000:
        return 0
    return 499

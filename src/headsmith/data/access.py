"""How newsrooms say whether an article is behind the paywall."""

from typing import Literal

# "yes" and "1" are left out: they could answer "is it free?" as well as "is it paid?".
ACCESS: dict[str, Literal["free", "paid"]] = {
    "free": "free",
    "open": "free",
    "public": "free",
    "paid": "paid",
    "paywall": "paid",
    "paywalled": "paid",
    "premium": "paid",
    "locked": "paid",
    "subscriber": "paid",
    "subscribers": "paid",
    "subscription": "paid",
}

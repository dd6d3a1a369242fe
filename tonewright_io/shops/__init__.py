"""A module for each shop platform. To add one, describe its `Layout` and list it here."""

from . import (
    akeneo,
    amazon,
    bigcommerce,
    etsy,
    google_merchant,
    magento,
    prestashop,
    shopify,
    squarespace,
    wix,
    woocommerce,
)
from .layout_reader import as_platform

_LAYOUTS = (
    wix.OLD_CATALOGUE,
    wix.NEW_CATALOGUE,
    bigcommerce.MODERN,
    bigcommerce.LEGACY,
    squarespace.LAYOUT,
    prestashop.LAYOUT,
    etsy.LAYOUT,
    amazon.OLD_TEMPLATE,
    amazon.NEW_TEMPLATE,
)
# The first that recognises a file reads it. The readers that are code do more than a layout can.
PLATFORMS = (
    *map(as_platform, _LAYOUTS),
    shopify.PLATFORM,
    magento.PLATFORM,
    woocommerce.PLATFORM,
    akeneo.PLATFORM,
    google_merchant.PLATFORM,
)

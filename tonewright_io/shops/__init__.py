"""A module for each shop platform. To add one, write its module and list it here."""

from . import magento, shopify, woocommerce

PLATFORMS = (shopify.PLATFORM, magento.PLATFORM, woocommerce.PLATFORM)

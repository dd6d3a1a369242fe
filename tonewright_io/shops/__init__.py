"""Shop exports. Each module folds one shop's rows into products with a shopper's facts."""

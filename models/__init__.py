"""Ready topics and trained models. Installed as focused.models."""

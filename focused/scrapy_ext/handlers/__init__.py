"""The download handlers: all that touches the network."""

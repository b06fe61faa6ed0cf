"""A focused web crawler. docs/api.md lists the public names."""

__version__ = "0.1.0"

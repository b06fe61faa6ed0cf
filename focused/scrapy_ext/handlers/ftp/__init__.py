"""FTP sites, made to look like web sites."""

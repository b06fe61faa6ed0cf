"""What a user can ask of a store, or tell a crawl. The command line, the dashboard and the Python API all call it.

A question takes the snapshot that `stores.reading` gives, so that several answers agree. What needs transactions of its
own takes the store or its address. A face only passes these on.
"""

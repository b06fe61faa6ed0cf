"""The rest of the glue between Scrapy and the crawl."""

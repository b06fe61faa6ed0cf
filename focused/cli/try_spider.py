"""What a spider makes of one page, outside any crawl."""

import asyncio
from typing import Any

from itemadapter import ItemAdapter
from scrapy import Request, Spider
from scrapy.http import Headers
from scrapy.responsetypes import responsetypes
from scrapy.utils.asyncgen import as_async_generator
from scrapy.utils.defer import ensure_awaitable
from scrapy.utils.spider import iterate_spider_output

from focused.records.errors import FocusedError
from focused.records.page import Download


def items_of(kind: type[Spider], download: Download) -> list[dict[str, Any]]:
    """From its `parse`, as if the page were a seed."""
    headers = Headers(download.headers)
    response_class = responsetypes.from_args(headers=headers, url=download.url, body=download.body)
    response = response_class(download.url, headers=headers, body=download.body, request=Request(download.url))

    async def gather() -> list[Any]:
        outputs = await ensure_awaitable(iterate_spider_output(kind().parse(response)))
        return [each async for each in as_async_generator(outputs)]

    try:
        return [
            ItemAdapter(each).asdict()
            for each in asyncio.new_event_loop().run_until_complete(gather())
            if ItemAdapter.is_item(each)
        ]
    except Exception as error:  # the spider's own code runs here
        raise FocusedError(f"{kind.__name__}.parse failed on {download.url}: {error!r}") from error

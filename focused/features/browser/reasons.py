"""This feature's reasons."""

from focused.records.reason import declare

EMPTY_SHELL = declare("browser.empty_shell", "an empty shell")
CORS = declare("browser.cors", "forbidden by CORS")
HOST_RESTING = declare("browser.host_resting", "its host is resting")
PAGE_CLOSED = declare("browser.page_closed", "the page is closed")
CRASHED = declare("browser.crashed", "the browser crashed")
SCRIPT_REQUEST = declare("browser.script_request", "a script's request: {}")
RENDERING_INTERRUPTED = declare("browser.rendering_interrupted", "rendering was interrupted")
RENDERING_TIMED_OUT = declare("browser.rendering_timed_out", "rendering timed out")
MANY_REQUESTS = declare("browser.many_requests", "more than {:d} requests")

"""This feature's reasons."""

from focused.records.reason import declare

SWITCHED_OFF = declare("forms.switched_off", "forms are not filled in")
ASKS_FOR = declare("forms.asks_for", "it asks for {}")
SPEAKS_OF = declare("forms.speaks_of", "it speaks of {}")
NO_ADDRESS = declare("forms.no_address", "it has no web address")
NO_SEARCH = declare("forms.no_search", "nothing in it says that it searches")
ERRORS = declare("forms.errors", "errors")
ALL_QUERIES_USED = declare("forms.all_queries_used", "it has had max_queries_per_form")
BARREN = declare("forms.barren", "{:d} queries in a row brought no new relevant page")
NOTHING_TO_ASK = declare("forms.nothing_to_ask", "nothing is left to ask")
LED_BACK = declare("forms.led_back", "it led back to the form")
HOST_FULL = declare("forms.host_full", "its host has given max_pages_per_host")
PAGE_SAYS = declare("forms.page_says", "the page says: {}")

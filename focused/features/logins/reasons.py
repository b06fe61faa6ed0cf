"""This feature's reasons."""

from focused.records.reason import declare

ACTION = declare("logins.action", "action link")
MAY_ACT = declare("logins.may_act", "may act on the account")
FOREIGN = declare("logins.foreign", "linked only from other sites")
LOGOUT = declare("logins.logout", "log-out link")
LOGIN_PAGE = declare("logins.login_page", "login page", is_ours=True)
EXPIRED = declare("logins.expired", "login expired", is_ours=True)
FAILED = declare("logins.failed", "login failed", is_ours=True)
CRAWL_STOPPED = declare("logins.crawl_stopped", "the crawl was stopped")

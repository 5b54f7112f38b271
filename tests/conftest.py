import signal

pytest_plugins = ["tests.tools.web.fixtures"]

# A script's background job ignores Ctrl-C, and so would every process that the tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)

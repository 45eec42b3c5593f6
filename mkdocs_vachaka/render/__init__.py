"""The one pipeline behind the plugin, the library and the command line."""

"""Plain classes in place of the few protobuf messages that codecs and error handlers use."""

"""The Conformance tab of the Variants page."""

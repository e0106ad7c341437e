"""The conformance suite for adapters, in any language: `python -m onceward.conformance COMMAND`.

It takes a worker's place. docs/apps.md says which handlers the command must have.
"""

__all__: list[str] = []

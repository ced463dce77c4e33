"""Compare kernel outputs with references."""

from socsim.validate.cases import CaseResult, check_bundled, check_cases

__all__ = ["CaseResult", "check_bundled", "check_cases"]

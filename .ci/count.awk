# Adds up the stages' logs, and fails unless all of `stages` passed. A GoogleTest case counts once
# for each run, any other CTest entry once, and a stage that failed outside its tests once.

FNR == 1 { failed_before = failed }

/^[0-9]+: \[==========\] [0-9]+ tests? from .* ran/ { ran = $3 }
/^[0-9]+: \[  PASSED  \] [0-9]+ test/ { case_passes = $5 }
/^[0-9]+: \[  SKIPPED \] [0-9]+ test/ { case_skips = $5 }

/^ *[0-9]+\/[0-9]+ Test +#[0-9]+: / {
  if (/ Passed /) {
    passed += ran ? case_passes : 1
    skipped += ran ? case_skips : 0
  } else if (/\*\*\*Skipped/) {
    skipped += case_skips ? case_skips : 1
  } else {
    case_failures = ran - case_passes - case_skips
    passed += case_passes
    failed += case_failures > 0 ? case_failures : 1
    skipped += case_skips
  }
  ran = case_passes = case_skips = 0
}

/^Stage [a-z0-9_]+ +(passed|FAILED) in / {
  stages--
  if ($3 == "FAILED" && failed == failed_before) failed++
}

END {
  failed += stages  # Those that never reported.
  printf "%d passed, %d failed, %d skipped\n", passed, failed, skipped
  exit failed != 0
}

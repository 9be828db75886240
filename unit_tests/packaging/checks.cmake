# For the scripts that build a project outside the suite.

# Runs a command that must succeed, and keeps what it printed in `output`.
function(run)
  execute_process(COMMAND ${ARGN} OUTPUT_VARIABLE output ERROR_VARIABLE output RESULT_VARIABLE failed)
  if(failed)
    list(JOIN ARGN " " command)
    message(NOTICE "${output}")
    message(FATAL_ERROR "Failed: ${command}")
  endif()
  set(output "${output}" PARENT_SCOPE)
endfunction()

function(expect behaviour text pattern)
  if(NOT text MATCHES "${pattern}")
    message(FATAL_ERROR "Not so: ${behaviour}. Expected '${pattern}' in:\n${text}")
  endif()
endfunction()

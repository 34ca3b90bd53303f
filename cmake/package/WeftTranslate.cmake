# Runs weftc on one source at build time. The script that weft_add_kernels() generates for the source
# sets the variables, then includes this file.
cmake_minimum_required(VERSION 3.24)

set(dialect gnu++)
if(NOT extensions STREQUAL "" AND NOT extensions)
  set(dialect c++)
endif()
set(standard 20)
foreach(later IN ITEMS 23 26)
  if(cxx_std_${later} IN_LIST standards)
    set(standard ${later})
  endif()
endforeach()

list(REMOVE_ITEM directories "" ${implicit_directories})
list(TRANSFORM directories PREPEND -I)
list(REMOVE_ITEM definitions "")
list(TRANSFORM definitions PREPEND -D)
set(flags -std=${dialect}${standard} ${directories} ${definitions})

# Options that do not change what the source means may be unknown to Clang, so they are left out.
set(meaningful "^-f(no-)?(signed-char|unsigned-char|exceptions|rtti|fast-math|char8_t|short-enums)$")
foreach(option IN LISTS options)
  if(option MATCHES "^SHELL:(.*)")
    separate_arguments(option UNIX_COMMAND "${CMAKE_MATCH_1}")
  endif()
  foreach(word IN LISTS option)
    if(NOT word MATCHES "^-([Wfg]|pedantic)" OR word MATCHES "${meaningful}")
      list(APPEND flags "${word}")
    endif()
  endforeach()
endforeach()

execute_process(COMMAND ${weftc} "${source}" -o "${base}.cpp" "--depfile=${base}.d" -- ${flags}
  RESULT_VARIABLE status)
if(NOT status EQUAL 0)
  message(FATAL_ERROR "weftc could not translate ${source}")
endif()

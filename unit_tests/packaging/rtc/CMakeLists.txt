find_package(cohort 0.1 REQUIRED COMPONENTS rtc)
add_executable(with_rtc with_rtc.cpp)
target_link_libraries(with_rtc PRIVATE cohort::rtc)
target_link_options(with_rtc PRIVATE "-Wl,-Map,${CMAKE_CURRENT_BINARY_DIR}/with_rtc.map")

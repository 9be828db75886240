# Installs cohort.pc, for builds without CMake. Its prefix is wherever the file is found.

block()
  set(compiler "${CMAKE_CXX_COMPILER}")
  set(cflags -std=c++20)
  set(libs "")

  if(cohort_uses_nvcc)
    set(compiler "${CUDAToolkit_NVCC_EXECUTABLE}")
    set(targets "")
    foreach(architecture IN LISTS cohort_gpu_architectures)
      string(REGEX REPLACE "-.*" "" number ${architecture})
      if(NOT architecture MATCHES "-virtual")
        list(APPEND targets -gencode=arch=compute_${number},code=sm_${number})
      endif()
      if(NOT architecture MATCHES "-real")
        list(APPEND targets -gencode=arch=compute_${number},code=compute_${number})
      endif()
    endforeach()
    list(APPEND cflags --x=cu --extended-lambda --expt-relaxed-constexpr ${targets})
    if(COHORT_RELOCATABLE_DEVICE_CODE)
      list(APPEND cflags -rdc=true)
      list(APPEND libs ${targets})
    endif()
    # Only options that the host compiler and nvcc both take, so that either can link.
    list(APPEND libs "-L${CUDAToolkit_LIBRARY_DIR}")
    if(BUILD_SHARED_LIBS)
      list(APPEND cflags --cudart=shared)
      list(APPEND libs -lcudart)
    else()
      list(APPEND libs -lcudart_static -lrt)
    endif()
    if(COHORT_ENABLE_OPENMP)
      list(APPEND cflags -Xcompiler=${OpenMP_CXX_FLAGS})
      foreach(name IN LISTS OpenMP_CXX_LIB_NAMES)
        cmake_path(GET OpenMP_${name}_LIBRARY PARENT_PATH folder)
        list(APPEND libs "-L${folder}" -l${name})
      endforeach()
    endif()
    list(APPEND libs -lpthread)
  else()
    list(APPEND cflags -pthread)
    list(APPEND libs -pthread)
    if(COHORT_ENABLE_OPENMP)
      list(APPEND cflags ${OpenMP_CXX_FLAGS})
      list(APPEND libs ${OpenMP_CXX_FLAGS})
    endif()
  endif()

  if(COHORT_ENABLE_HIP)
    string(TOUPPER ${COHORT_HIP_PLATFORM} platform)
    list(APPEND cflags -D__HIP_PLATFORM_${platform}__ "-I${COHORT_ROCM_PATH}/include")
    if(COHORT_HIP_PLATFORM STREQUAL "amd")
      list(TRANSFORM cohort_gpu_architectures PREPEND --offload-arch= OUTPUT_VARIABLE targets)
      list(APPEND cflags "--rocm-path=${COHORT_ROCM_PATH}" -xhip ${targets} ${COHORT_HIP_FLAGS})
      cmake_path(GET COHORT_HIP_LIBRARY PARENT_PATH folder)
      list(APPEND libs "-L${folder}" -lamdhip64)
    elseif(COHORT_HIP_NVIDIA_SHIM)
      list(APPEND cflags "--pre-include=\${libdir}/cmake/cohort/hip_nvidia_shim.hpp")
    endif()
  endif()

  if(cohort_library_type STREQUAL "STATIC_LIBRARY")
    if(COHORT_ENABLE_EMULATED)
      list(APPEND libs "-L$<TARGET_LINKER_FILE_DIR:Boost::context>" -lboost_context)
    endif()
    list(TRANSFORM CMAKE_DL_LIBS PREPEND -l OUTPUT_VARIABLE loader)
    list(APPEND libs ${loader})
  endif()

  list(JOIN cflags " " cflags)
  list(JOIN libs " " libs)
  set(folder "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig")
  file(RELATIVE_PATH prefix "${folder}" "${CMAKE_INSTALL_PREFIX}")
  string(REGEX REPLACE "/$" "" prefix "${prefix}")
  file(RELATIVE_PATH includedir "${CMAKE_INSTALL_PREFIX}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
  file(RELATIVE_PATH libdir "${CMAKE_INSTALL_PREFIX}" "${CMAKE_INSTALL_FULL_LIBDIR}")
  file(GENERATE OUTPUT "${PROJECT_BINARY_DIR}/cohort.pc" CONTENT "\
prefix=\${pcfiledir}/${prefix}
includedir=\${prefix}/${includedir}
libdir=\${prefix}/${libdir}
backend=${COHORT_BACKEND}
compiler=${compiler}

Name: Cohort
Description: ${PROJECT_DESCRIPTION}
Version: ${PROJECT_VERSION}
Cflags: -I\${includedir} ${cflags}
Libs: -L\${libdir} -lcohort ${libs}
")
endblock()
install(FILES "${PROJECT_BINARY_DIR}/cohort.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

// The interface of Kokkos Tools, in Kokkos's namespaces.
#pragma once

#include <Kokkos_Macros.hpp>
#include <cohort/core/runtime/profiling.hpp>
#include <cohort/core/tools/callbacks.hpp>
#include <cohort/core/tools/categorical_tuner.hpp>
#include <cohort/core/tools/device_id.hpp>
#include <cohort/core/tools/events.hpp>
#include <cohort/core/tools/library.hpp>

#define COHORT_ALIAS(prefix, name) using name = Kokkos_##prefix##_##name;

namespace Kokkos::Tools {

using namespace cohort::kokkos_tools;

COHORT_ALIAS(Profiling, initFunction)
COHORT_ALIAS(Profiling, finalizeFunction)
COHORT_ALIAS(Profiling, parseArgsFunction)
COHORT_ALIAS(Profiling, printHelpFunction)
COHORT_ALIAS(Profiling, beginFunction)
COHORT_ALIAS(Profiling, endFunction)
COHORT_ALIAS(Profiling, pushFunction)
COHORT_ALIAS(Profiling, popFunction)
COHORT_ALIAS(Profiling, allocateDataFunction)
COHORT_ALIAS(Profiling, deallocateDataFunction)
COHORT_ALIAS(Profiling, createProfileSectionFunction)
COHORT_ALIAS(Profiling, startProfileSectionFunction)
COHORT_ALIAS(Profiling, stopProfileSectionFunction)
COHORT_ALIAS(Profiling, destroyProfileSectionFunction)
COHORT_ALIAS(Profiling, profileEventFunction)
COHORT_ALIAS(Profiling, beginDeepCopyFunction)
COHORT_ALIAS(Profiling, endDeepCopyFunction)
COHORT_ALIAS(Profiling, beginFenceFunction)
COHORT_ALIAS(Profiling, endFenceFunction)
COHORT_ALIAS(Profiling, dualViewSyncFunction)
COHORT_ALIAS(Profiling, dualViewModifyFunction)
COHORT_ALIAS(Profiling, declareMetadataFunction)

namespace Experimental {

using namespace cohort::kokkos_tools::experimental;

COHORT_ALIAS(Tools, ToolSettings)
COHORT_ALIAS(Tools, ToolProgrammingInterface)
COHORT_ALIAS(Tools, toolInvokedFenceFunction)
COHORT_ALIAS(Tools, requestToolSettingsFunction)
COHORT_ALIAS(Tools, provideToolProgrammingInterfaceFunction)

COHORT_ALIAS(Tools, ValueSet)
COHORT_ALIAS(Tools, ValueRange)
COHORT_ALIAS(Tools_VariableInfo, ValueType)
COHORT_ALIAS(Tools_VariableInfo, StatisticalCategory)
COHORT_ALIAS(Tools_VariableInfo, CandidateValueType)
using TuningString = Kokkos_Tools_Tuning_String;
COHORT_ALIAS(Tools, inputTypeDeclarationFunction)
COHORT_ALIAS(Tools, outputTypeDeclarationFunction)
COHORT_ALIAS(Tools, requestValueFunction)
COHORT_ALIAS(Tools, contextBeginFunction)
COHORT_ALIAS(Tools, contextEndFunction)
COHORT_ALIAS(Tools, optimizationGoalDeclarationFunction)

}  // namespace Experimental
}  // namespace Kokkos::Tools

namespace Kokkos::Profiling {

using namespace Tools;
using cohort::ScopedRegion;
COHORT_ALIAS(Profiling, KokkosPDeviceInfo)

}  // namespace Kokkos::Profiling

#undef COHORT_ALIAS

/* The binary interface of Kokkos Tools, for C and C++. Tools are compiled against these names and
 * layouts, so no member may move or change its size. */
#pragma once

/* NOLINTBEGIN(modernize-use-using): this is C */
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define KOKKOSP_INTERFACE_VERSION 20240906
#define KOKKOS_TOOLS_TUNING_STRING_LENGTH 64

typedef struct Kokkos_Profiling_SpaceHandle { char name[64]; } Kokkos_Profiling_SpaceHandle;
struct Kokkos_Profiling_KokkosPDeviceInfo { size_t deviceID; };

/* Start and end. */

typedef void (*Kokkos_Tools_functionPointer)(void);
typedef void (*Kokkos_Tools_toolInvokedFenceFunction)(uint32_t device);

struct Kokkos_Tools_ToolSettings {
  bool requires_global_fencing;
  bool padding[255];
};

struct Kokkos_Tools_ToolProgrammingInterface {
  Kokkos_Tools_toolInvokedFenceFunction fence;
  Kokkos_Tools_functionPointer padding[31];
};

typedef void (*Kokkos_Profiling_initFunction)(int place_in_chain, uint64_t version,
                                              uint32_t device_count,
                                              struct Kokkos_Profiling_KokkosPDeviceInfo* devices);
typedef void (*Kokkos_Tools_requestToolSettingsFunction)(
    uint32_t members_in_use, struct Kokkos_Tools_ToolSettings* settings);
typedef void (*Kokkos_Tools_provideToolProgrammingInterfaceFunction)(
    uint32_t members_in_use, struct Kokkos_Tools_ToolProgrammingInterface actions);
typedef void (*Kokkos_Profiling_parseArgsFunction)(int argc, char** argv);
typedef void (*Kokkos_Profiling_printHelpFunction)(char* program);
typedef void (*Kokkos_Profiling_declareMetadataFunction)(const char* key, const char* value);
typedef Kokkos_Tools_functionPointer Kokkos_Profiling_finalizeFunction;

/* Kernels and fences. The tool chooses the id, which comes back at the end. */

typedef void (*Kokkos_Profiling_beginFunction)(const char* name, uint32_t device, uint64_t* id);
typedef void (*Kokkos_Profiling_endFunction)(uint64_t id);
typedef Kokkos_Profiling_beginFunction Kokkos_Profiling_beginFenceFunction;
typedef Kokkos_Profiling_endFunction Kokkos_Profiling_endFenceFunction;

/* Regions, marks and sections. */

typedef void (*Kokkos_Profiling_pushFunction)(const char* name);
typedef Kokkos_Tools_functionPointer Kokkos_Profiling_popFunction;
typedef Kokkos_Profiling_pushFunction Kokkos_Profiling_profileEventFunction;
typedef void (*Kokkos_Profiling_createProfileSectionFunction)(const char* name, uint32_t* id);
typedef void (*Kokkos_Profiling_startProfileSectionFunction)(uint32_t id);
typedef Kokkos_Profiling_startProfileSectionFunction Kokkos_Profiling_stopProfileSectionFunction,
    Kokkos_Profiling_destroyProfileSectionFunction;

/* Memory. */

typedef void (*Kokkos_Profiling_allocateDataFunction)(Kokkos_Profiling_SpaceHandle space,
                                                      const char* label, const void* data,
                                                      uint64_t bytes);
typedef Kokkos_Profiling_allocateDataFunction Kokkos_Profiling_deallocateDataFunction;
typedef void (*Kokkos_Profiling_beginDeepCopyFunction)(
    Kokkos_Profiling_SpaceHandle to_space, const char* to_label, const void* to,
    Kokkos_Profiling_SpaceHandle from_space, const char* from_label, const void* from,
    uint64_t bytes);
typedef Kokkos_Tools_functionPointer Kokkos_Profiling_endDeepCopyFunction;
typedef void (*Kokkos_Profiling_dualViewSyncFunction)(const char* label, const void* data,
                                                      bool device_side);
typedef Kokkos_Profiling_dualViewSyncFunction Kokkos_Profiling_dualViewModifyFunction;

/* Tuning. A variable has a type, a kind of scale, and a set or range of candidate values. */

enum Kokkos_Tools_VariableInfo_ValueType {
  kokkos_value_double, kokkos_value_int64, kokkos_value_string
};
enum Kokkos_Tools_VariableInfo_StatisticalCategory {
  kokkos_value_categorical, kokkos_value_ordinal, kokkos_value_interval, kokkos_value_ratio
};
enum Kokkos_Tools_VariableInfo_CandidateValueType {
  kokkos_value_set, kokkos_value_range, kokkos_value_unbounded
};
enum Kokkos_Tools_OptimizationType { Kokkos_Tools_Minimize, Kokkos_Tools_Maximize };

typedef char Kokkos_Tools_Tuning_String[KOKKOS_TOOLS_TUNING_STRING_LENGTH];

union Kokkos_Tools_VariableValue_ValueUnion {
  int64_t int_value;
  double double_value;
  Kokkos_Tools_Tuning_String string_value;
};

struct Kokkos_Tools_ValueRange {
  union Kokkos_Tools_VariableValue_ValueUnion lower, upper, step;
  bool openLower, openUpper;
};

union Kokkos_Tools_VariableValue_ValueUnionSet {
  int64_t* int_value;
  double* double_value;
  Kokkos_Tools_Tuning_String* string_value;
};

struct Kokkos_Tools_ValueSet {
  size_t size;
  union Kokkos_Tools_VariableValue_ValueUnionSet values;
};

union Kokkos_Tools_VariableInfo_SetOrRange {
  struct Kokkos_Tools_ValueSet set;
  struct Kokkos_Tools_ValueRange range;
};

struct Kokkos_Tools_VariableInfo {
  enum Kokkos_Tools_VariableInfo_ValueType type;
  enum Kokkos_Tools_VariableInfo_StatisticalCategory category;
  enum Kokkos_Tools_VariableInfo_CandidateValueType valueQuantity;
  union Kokkos_Tools_VariableInfo_SetOrRange candidates;
  void* toolProvidedInfo;
};

struct Kokkos_Tools_VariableValue {
  size_t type_id;
  union Kokkos_Tools_VariableValue_ValueUnion value;
  struct Kokkos_Tools_VariableInfo* metadata;
};

struct Kokkos_Tools_OptimizationGoal {
  size_t type_id;
  enum Kokkos_Tools_OptimizationType goal;
};

typedef void (*Kokkos_Tools_inputTypeDeclarationFunction)(const char* name, size_t id,
                                                          struct Kokkos_Tools_VariableInfo* info);
typedef Kokkos_Tools_inputTypeDeclarationFunction Kokkos_Tools_outputTypeDeclarationFunction;
typedef void (*Kokkos_Tools_requestValueFunction)(size_t context, size_t input_count,
                                                  const struct Kokkos_Tools_VariableValue* inputs,
                                                  size_t output_count,
                                                  struct Kokkos_Tools_VariableValue* outputs);
typedef void (*Kokkos_Tools_contextBeginFunction)(size_t context);
typedef void (*Kokkos_Tools_contextEndFunction)(size_t context,
                                                struct Kokkos_Tools_VariableValue achieved);
typedef void (*Kokkos_Tools_optimizationGoalDeclarationFunction)(
    size_t context, struct Kokkos_Tools_OptimizationGoal goal);

/* Every event, in the order of the set: X(type, member, its setter's name, the tool's symbol). */

#define COHORT_PROFILING_EVENTS(X)                                                                \
  X(Kokkos_Profiling_initFunction, init, init, init_library)                                      \
  X(Kokkos_Profiling_finalizeFunction, finalize, finalize, finalize_library)                      \
  COHORT_EVENT(X, Kokkos_Profiling_parseArgsFunction, parse_args)                                 \
  COHORT_EVENT(X, Kokkos_Profiling_printHelpFunction, print_help)                                 \
  COHORT_EVENT(X, Kokkos_Profiling_beginFunction, begin_parallel_for)                             \
  COHORT_EVENT(X, Kokkos_Profiling_endFunction, end_parallel_for)                                 \
  COHORT_EVENT(X, Kokkos_Profiling_beginFunction, begin_parallel_reduce)                          \
  COHORT_EVENT(X, Kokkos_Profiling_endFunction, end_parallel_reduce)                              \
  COHORT_EVENT(X, Kokkos_Profiling_beginFunction, begin_parallel_scan)                            \
  COHORT_EVENT(X, Kokkos_Profiling_endFunction, end_parallel_scan)                                \
  X(Kokkos_Profiling_pushFunction, push_region, push_region, push_profile_region)                 \
  X(Kokkos_Profiling_popFunction, pop_region, pop_region, pop_profile_region)                     \
  COHORT_EVENT(X, Kokkos_Profiling_allocateDataFunction, allocate_data)                           \
  COHORT_EVENT(X, Kokkos_Profiling_deallocateDataFunction, deallocate_data)                       \
  COHORT_EVENT(X, Kokkos_Profiling_createProfileSectionFunction, create_profile_section)          \
  COHORT_EVENT(X, Kokkos_Profiling_startProfileSectionFunction, start_profile_section)            \
  COHORT_EVENT(X, Kokkos_Profiling_stopProfileSectionFunction, stop_profile_section)              \
  COHORT_EVENT(X, Kokkos_Profiling_destroyProfileSectionFunction, destroy_profile_section)        \
  COHORT_EVENT(X, Kokkos_Profiling_profileEventFunction, profile_event)                           \
  COHORT_EVENT(X, Kokkos_Profiling_beginDeepCopyFunction, begin_deep_copy)                        \
  COHORT_EVENT(X, Kokkos_Profiling_endDeepCopyFunction, end_deep_copy)                            \
  COHORT_EVENT(X, Kokkos_Profiling_beginFenceFunction, begin_fence)                               \
  COHORT_EVENT(X, Kokkos_Profiling_endFenceFunction, end_fence)                                   \
  X(Kokkos_Profiling_dualViewSyncFunction, sync_dual_view, dual_view_sync, dual_view_sync)        \
  X(Kokkos_Profiling_dualViewModifyFunction, modify_dual_view, dual_view_modify, dual_view_modify)\
  COHORT_EVENT(X, Kokkos_Profiling_declareMetadataFunction, declare_metadata)                     \
  COHORT_EVENT(X, Kokkos_Tools_provideToolProgrammingInterfaceFunction,                           \
               provide_tool_programming_interface)                                                \
  COHORT_EVENT(X, Kokkos_Tools_requestToolSettingsFunction, request_tool_settings)

#define COHORT_TUNING_EVENTS(X)                                                                   \
  COHORT_EVENT(X, Kokkos_Tools_outputTypeDeclarationFunction, declare_output_type)                \
  COHORT_EVENT(X, Kokkos_Tools_inputTypeDeclarationFunction, declare_input_type)                  \
  X(Kokkos_Tools_requestValueFunction, request_output_values, request_output_values,              \
    request_values)                                                                               \
  X(Kokkos_Tools_contextBeginFunction, begin_tuning_context, begin_context, begin_context)        \
  X(Kokkos_Tools_contextEndFunction, end_tuning_context, end_context, end_context)                \
  COHORT_EVENT(X, Kokkos_Tools_optimizationGoalDeclarationFunction, declare_optimization_goal)

#define COHORT_TOOL_EVENTS(X) COHORT_PROFILING_EVENTS(X) COHORT_TUNING_EVENTS(X)
#define COHORT_EVENT(X, Type, name) X(Type, name, name, name)

#define COHORT_EVENT_MEMBER(Type, member, setter, symbol) Type member;
struct Kokkos_Profiling_EventSet {
  COHORT_PROFILING_EVENTS(COHORT_EVENT_MEMBER)
  char profiling_padding[9 * sizeof(Kokkos_Tools_functionPointer)];
  COHORT_TUNING_EVENTS(COHORT_EVENT_MEMBER)
  char padding[232 * sizeof(Kokkos_Tools_functionPointer)];
};
#undef COHORT_EVENT_MEMBER
/* NOLINTEND(modernize-use-using) */

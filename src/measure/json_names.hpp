// How the result file spells enums and plain structs, for both its writer and its reader.
#pragma once

#include "measure/result_json.hpp"

namespace gpuassay {

// When reading, an unknown name becomes the first entry of its list.
NLOHMANN_JSON_SERIALIZE_ENUM(Backend, {{Backend::unknown, name(Backend::unknown)},
                                       {Backend::vulkan, name(Backend::vulkan)},
                                       {Backend::metal, name(Backend::metal)},
                                       {Backend::dx12, name(Backend::dx12)},
                                       {Backend::gl, name(Backend::gl)}})
NLOHMANN_JSON_SERIALIZE_ENUM(AdapterType, {{AdapterType::unknown, name(AdapterType::unknown)},
                                           {AdapterType::discrete, name(AdapterType::discrete)},
                                           {AdapterType::integrated, name(AdapterType::integrated)},
                                           {AdapterType::cpu, name(AdapterType::cpu)}})
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Limits, buffer_bytes, storage_binding_bytes,
                                                storage_offset_alignment, workgroup_storage_bytes,
                                                workgroup_invocations, workgroups_per_dimension)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(SelfCheck::Mismatch, output, index, expected,
                                                actual, never_written)

namespace measure {

NLOHMANN_JSON_SERIALIZE_ENUM(Status, {{Status::error, "error"},
                                      {Status::ok, "ok"},
                                      {Status::unverified, "unverified"},
                                      {Status::skipped, "skipped"},
                                      {Status::not_run, "not_run"},
                                      {Status::wrong, "wrong"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Stop, {{Stop::max_rounds, "max-rounds"},
                                    {Stop::converged, "converged"},
                                    {Stop::throttled, "throttled"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Better, {{Better::higher, "higher"}, {Better::lower, "lower"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Timer, {{Timer::wall, "wall"}, {Timer::timestamp, "timestamp"}})

NLOHMANN_JSON_SERIALIZE_ENUM(Verdict, {{Verdict::fail, "fail"},
                                       {Verdict::pass, "pass"},
                                       {Verdict::skipped, "skipped"},
                                       {Verdict::deviation, "deviation"}})

NLOHMANN_JSON_SERIALIZE_ENUM(Culprit, {{Culprit::unknown, ""},
                                       {Culprit::runtime, "runtime"},
                                       {Culprit::driver, "driver"}})

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(OperationsAndBytes, operations, bytes)

}  // namespace measure
}  // namespace gpuassay

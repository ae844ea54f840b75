#pragma once

#include <concepts>
#include <cstdint>

namespace gpuassay {

/// The element types that most computations accept.
template <class T>
concept Element =
    std::same_as<T, std::uint32_t> || std::same_as<T, std::int32_t> || std::same_as<T, float>;

namespace detail {

enum class ElementType { u32, i32, f32 };

template <Element T>
inline constexpr ElementType element_type =
    std::same_as<T, float> ? ElementType::f32
                           : (std::same_as<T, std::int32_t> ? ElementType::i32 : ElementType::u32);

}  // namespace detail
}  // namespace gpuassay

#pragma once

#include "gpuassay/adapter.hpp"
#include "gpuassay/buffer.hpp"
#include "gpuassay/context.hpp"
#include "gpuassay/error.hpp"
#include "gpuassay/scan.hpp"
#include "gpuassay/self_check.hpp"

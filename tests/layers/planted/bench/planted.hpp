#include <webgpu.h>

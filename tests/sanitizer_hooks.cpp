// The preset `sanitize` links this into every program, so that leaks in Mesa's software drivers are
// not reported as ours.

// A driver's globals would seem leaked once the driver was unloaded, so no library ever is.
extern "C" int dlclose(void* /*library*/) { return 0; }

// Lavapipe makes one such listener for each shader, and never frees it.
extern "C" const char* __lsan_default_suppressions() {
  return "leak:llvm::JITEventListener::createIntelJITEventListener\n";
}

extern "C" const char* __lsan_default_options() { return "print_suppressions=0"; }

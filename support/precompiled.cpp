// precompiled.h declares it.
#ifdef UNCACHE_FORMATTERS
UNCACHE_FORMATTERS;
#endif

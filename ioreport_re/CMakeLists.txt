# Each folder depends only on those before it.
add_subdirectory(core)
add_subdirectory(darwin)
add_subdirectory(vectors)
add_subdirectory(power)
add_subdirectory(recording)
add_subdirectory(live)
add_subdirectory(powermetrics)
add_subdirectory(comparison)

# The long tests of the core: see docs/internals/testing.md.

SOAK := cargo test --locked --profile soak
SOAK_MEMORY_KIB := 3000000

.PHONY: soak soak-short soak-memory mutants

soak: soak-memory
	$(SOAK) --test simulator -- --ignored --nocapture

# It reuses the build of `make test`, and its seeds follow those of that run.
soak-short:
	WEIR_FIRST_SEED=100 WEIR_STEPS=600000 cargo test --locked --features jni --test simulator -- --ignored --nocapture

soak-memory:
	$(SOAK) --test memory --no-run
	ulimit -v $(SOAK_MEMORY_KIB) && $(SOAK) --test memory -- --include-ignored --nocapture --test-threads 1

# Needs `cargo install cargo-mutants`. SHARD=0/8 runs the first eighth.
mutants:
	cargo mutants $(if $(SHARD),--shard $(SHARD))

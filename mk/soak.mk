# The long tests of the core: see docs/testing.md.

SOAK := cargo test --locked --profile soak
SOAK_MEMORY_KIB := 3000000

.PHONY: soak soak-memory mutants

soak: soak-memory
	$(SOAK) --test simulator -- --ignored --nocapture

soak-memory:
	$(SOAK) --test memory --no-run
	ulimit -v $(SOAK_MEMORY_KIB) && $(SOAK) --test memory -- --include-ignored --nocapture --test-threads 1

# Needs `cargo install cargo-mutants`. SHARD=0/8 runs the first eighth.
mutants:
	cargo mutants $(if $(SHARD),--shard $(SHARD))

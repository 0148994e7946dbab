# The long tests of the core: see docs/testing.md.

.PHONY: soak mutants

soak:
	cargo test --locked --profile soak --test memory --test simulator -- --ignored --nocapture

# Needs `cargo install cargo-mutants`. SHARD=0/8 runs the first eighth.
mutants:
	cargo mutants $(if $(SHARD),--shard $(SHARD))

//! Readers of genotypes and of the lists that go with them.

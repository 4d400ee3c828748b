// Package acceptance holds the end-to-end tests: real CLIs, the real AWS provider
// and the real AWS CLI, against moto on loopback. Run them with make testacc.
package acceptance

// Package acceptance holds the end-to-end tests, which run a build of the
// provider under real CLIs. Those that need the real AWS provider and AWS CLI,
// against moto on loopback, skip outside make testacc.
package acceptance

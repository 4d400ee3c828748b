package units

import "math"

// DynamoDB meters in whole blocks, and returns at most a page per call.
const (
	ReadBlock  = 4 * KB
	WriteBlock = KB
	page       = MB
)

// Consistency is how a read is made.
type Consistency string

// The kinds of read.
const (
	Eventual          Consistency = "eventual"
	Strong            Consistency = "strong"
	TransactionalRead Consistency = "transactional"
)

func (c Consistency) perBlock() Units {
	switch c {
	case Eventual:
		return 0.5
	case TransactionalRead:
		return 2
	default:
		return 1
	}
}

// WriteKind is how a write is made.
type WriteKind string

// The kinds of write.
const (
	Standard           WriteKind = "standard"
	TransactionalWrite WriteKind = "transactional"
)

// Factor returns what the kind multiplies the table's own units by. Index
// writes stay single in a transaction.
func (k WriteKind) Factor() Units {
	if k == TransactionalWrite {
		return 2
	}
	return 1
}

// blocks counts whole blocks, and one even for an item that is absent.
func blocks(size, block Bytes) Units { return Units(max(1, (size+block-1)/block)) }

// Read returns what one read of so many bytes consumes. For example, 9 KB is
// three blocks, or 1.5 units if eventually consistent.
func Read(size Bytes, c Consistency) Units { return blocks(size, ReadBlock) * c.perBlock() }

// Write returns what one write of an item consumes. For example, 1.5 KB is two
// units, or four in a transaction.
func Write(size Bytes, k WriteKind) Units { return blocks(size, WriteBlock) * k.Factor() }

// Get returns the mean cost of reading one item by its key.
func Get(items Mix, c Consistency) Units {
	return items.average(func(size Bytes) Units { return Read(size, c) })
}

// Query returns the mean cost of a Query or Scan that examines count items.
// Each page of up to 1 MB is rounded once. A fractional count is a mean.
func Query(items Mix, count float64, c Consistency) Units {
	return pages(items, count, items.Mean()) * c.perBlock()
}

// QueryAndFetch returns the mean cost of a local index read that goes back to
// the table for each item. The rounded items count towards the page.
func QueryAndFetch(entries, items Mix, count float64, c Consistency) Units {
	fetch := Get(items, Strong)
	fill := entries.Mean() + float64(fetch)*float64(ReadBlock)
	return (pages(entries, count, fill) + Units(count)*fetch) * c.perBlock()
}

// pages counts the blocks in count items when each takes up fill bytes of a page.
func pages(items Mix, count, fill float64) Units {
	if whole, part := math.Modf(count); part > 0 {
		return Units(1-part)*pages(items, whole, fill) + Units(part)*pages(items, whole+1, fill)
	}
	if count == 0 || fill == 0 {
		return 1
	}
	perPage := math.Floor(float64(page) / fill)
	var total Units
	if full := math.Floor(count / perPage); full > 0 {
		total = Units(full) * items.blocksInSum(int(perPage))
	}
	if rest := math.Mod(count, perPage); rest > 0 {
		total += items.blocksInSum(int(rest))
	}
	return total
}

// Change is an item, or an index entry, before and after a write.
type Change struct {
	After Mix
	// Before is nil when the item is new or keeps its size.
	Before *Bytes
}

// Larger returns the mean cost of a write, which is metered on the larger of
// the old and the new item.
func (c Change) Larger() Units {
	var before Bytes
	if c.Before != nil {
		before = *c.Before
	}
	return c.After.average(func(size Bytes) Units { return Write(max(size, before), Standard) })
}

// Effect is what a write does to one index.
type Effect string

// The effects of a write on an index.
const (
	Insert          Effect = "insert"
	Delete          Effect = "delete"
	KeyChange       Effect = "key_change"
	ProjectedChange Effect = "projected_change"
	None            Effect = "none"
)

// IndexWrite returns what an index pays for an effect on its entry. A key
// change removes the old entry and adds the new one, each rounded on its own.
func IndexWrite(effect Effect, entry Change) Units {
	added := Change{After: entry.After}.Larger()
	removed := added
	if entry.Before != nil {
		removed = Write(*entry.Before, Standard)
	}
	switch effect {
	case Insert:
		return added
	case Delete:
		return removed
	case KeyChange:
		return removed + added
	case ProjectedChange:
		return entry.Larger()
	default:
		return 0
	}
}

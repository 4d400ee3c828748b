package metrics

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-ddbcap/internal/table"
	"terraform-provider-ddbcap/internal/units"
)

// meaning is what a series is. What is not known is zero.
type meaning struct {
	metric    Metric
	target    table.Target
	statistic Statistic
	period    units.Seconds
	// unsure is set when the label holds words that may name another table or an index.
	unsure bool
	// foreign says whose series it is, if that is known not to be this table.
	foreign string
	// unused is set for the table's metrics that right-sizing has no use for.
	unused bool
}

// Label returns a label that says everything about a series, in the form of the
// console's "Full label".
func Label(tableName string, target table.Target, metric Metric, statistic string, period units.Seconds) string {
	dimensions := "TableName:" + tableName
	if target.Index != "" {
		dimensions += " GlobalSecondaryIndexName:" + target.Index
	}
	return fmt.Sprintf("AWS/DynamoDB %s %s %s %d", dimensions, metric.CloudWatchName(target.Direction), statistic, period)
}

var (
	namespace  = regexp.MustCompile(`(?i)\bAWS/(\w+)`)
	dimension  = regexp.MustCompile(`(?i)\b(TableName|GlobalSecondaryIndexName|Source|Operation)\s*[:=]\s*"?([\w.-]+)"?`)
	metricName = regexp.MustCompile(`(?i)(consumed|provisioned)[ _]?(read|write)[ _]?capacity(?:[ _]?units)?|(read|write)[ _]?throttle[ _]?events`)
	percentage = regexp.MustCompile(`(?i)^\W*(read|write)?[ _]?utili[sz]ation`)
	trailing   = regexp.MustCompile(`(?i)\b(sum|average|maximum|minimum|samplecount|p[\d.]+)\s+(\d{1,6})\s*$`)
	regionWord = regexp.MustCompile(`^[a-z]{2}(-[a-z]+)+-\d$`)
	statistics = map[string]Statistic{
		"sum": Sum, "average": "average", "avg": "average", "maximum": "maximum", "max": "maximum",
		"minimum": "minimum", "min": "minimum", "samplecount": "sample count",
	}
)

// readLabel works out what a label says of a series.
func readLabel(label, tableName string, indexes []string) meaning {
	const longest = 2000
	var m meaning
	label = label[:min(len(label), longest)]
	if ns := namespace.FindStringSubmatch(label); ns != nil && !strings.EqualFold(ns[1], "DynamoDB") {
		m.foreign = "is a metric of AWS/" + ns[1] + ", not of DynamoDB"
	}
	dimensions := dimension.FindAllStringSubmatch(label, -1)
	m.readDimensions(dimensions, tableName)
	rest := dimension.ReplaceAllString(namespace.ReplaceAllString(label, " "), " ")
	if end := trailing.FindStringSubmatch(rest); end != nil {
		seconds, _ := strconv.Atoi(end[2]) // the pattern allows only digits
		m.statistic, m.period = Statistic(strings.ToLower(end[1])), units.Seconds(seconds)
		rest = strings.TrimSuffix(rest, end[0])
	}
	name := metricName.FindStringSubmatch(rest)
	switch share := percentage.FindStringSubmatch(rest); {
	case name != nil:
		m.metric, m.target.Direction = Throttles, table.Direction(strings.ToLower(name[2]+name[3]))
		if name[1] != "" {
			m.metric = Metric(strings.ToLower(name[1]))
		}
		m.readWords(strings.Replace(rest, name[0], " ", 1), tableName, indexes, len(dimensions) > 0)
	case share != nil:
		m.metric, m.target.Direction = Utilization, table.Direction(strings.ToLower(share[1]))
	case m.period > 0 && len(dimensions) > 0:
		m.unused = true
	}
	// Datadog's "avg:" is over hosts, and says nothing of what a point is.
	if strings.Contains(label, ":aws.dynamodb.") {
		m.statistic = ""
	}
	return m
}

func (m *meaning) readDimensions(dimensions [][]string, tableName string) {
	for _, d := range dimensions {
		switch strings.ToLower(d[1]) {
		case "tablename":
			if !strings.EqualFold(d[2], tableName) {
				m.foreign = fmt.Sprintf("belongs to the table %q, not to %q", d[2], tableName)
			}
		case "globalsecondaryindexname":
			m.target.Index = d[2]
		default:
			m.unused = true // only a part of the table's total
		}
	}
}

// readWords looks at what stands beside the metric's name.
func (m *meaning) readWords(rest, tableName string, indexes []string, hasDimensions bool) {
	for _, word := range strings.FieldsFunc(rest, func(r rune) bool { return strings.ContainsRune(" \t:,;()[]{}/\"", r) }) {
		if slices.Contains(indexes, word) {
			m.target.Index = word
			continue
		}
		word = strings.ToLower(strings.Trim(word, "_-."))
		switch statistic, named := statistics[word]; {
		case named:
			m.statistic = statistic
		case word == "", word == strings.ToLower(tableName), word == "dynamodb", word == "aws.dynamodb", regionWord.MatchString(word):
		default:
			m.unsure = m.unsure || !hasDimensions
		}
	}
}

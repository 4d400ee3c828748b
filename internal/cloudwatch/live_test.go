package cloudwatch_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/fxamacker/cbor/v2"

	"terraform-provider-ddbcap/internal/cloudwatch"
	"terraform-provider-ddbcap/internal/finding"
	"terraform-provider-ddbcap/internal/metrics"
	"terraform-provider-ddbcap/internal/table"
	. "terraform-provider-ddbcap/internal/testkit"
	"terraform-provider-ddbcap/internal/testkit/cli"
	"terraform-provider-ddbcap/internal/units"
)

var now = time.Date(2027, 1, 1, 23, 30, 0, 0, time.UTC)

type object = map[string]any

// service stands in for CloudWatch on loopback. The table orders consumes 10
// units a second, and its index by_date 3.
type service struct {
	mu    sync.Mutex
	calls []string
	// intercept may answer a call in the service's place.
	intercept func(operation string, w http.ResponseWriter, r *http.Request) bool
}

type request struct {
	NextToken          string
	StartTime, EndTime time.Time
	MetricDataQueries  []struct {
		ID         string `cbor:"Id"`
		MetricStat struct {
			Period int
			Stat   string
			Metric struct {
				MetricName string
				Dimensions []struct{ Name, Value string }
			}
		}
	}
}

func answer(w http.ResponseWriter, status int, body object) {
	mode, _ := cbor.EncOptions{Time: cbor.TimeUnix, TimeTag: cbor.EncTagRequired}.EncMode()
	data, _ := mode.Marshal(body)
	w.Header().Set("Smithy-Protocol", "rpc-v2-cbor")
	w.WriteHeader(status)
	_, _ = w.Write(data)
}

func (s *service) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	operation := path.Base(r.URL.Path)
	body, _ := io.ReadAll(r.Body)
	if s.calls = append(s.calls, operation); s.intercept != nil && s.intercept(operation, w, r) {
		return
	}
	var in request
	if err := cbor.Unmarshal(body, &in); err != nil {
		answer(w, http.StatusBadRequest, object{"__type": "InvalidParameterValueException", "message": err.Error()})
		return
	}
	switch {
	case operation == "GetMetricData":
		answer(w, http.StatusOK, in.metricData())
	case in.NextToken == "":
		answer(w, http.StatusOK, object{"Metrics": []object{}, "NextToken": "more"})
	default:
		answer(w, http.StatusOK, object{"Metrics": []object{{"Dimensions": []object{{"Name": "TableName", "Value": "orders"}, {"Name": "GlobalSecondaryIndexName", "Value": "by_date"}}}}})
	}
}

// metricData answers with five days a page, and as CloudWatch does, with nothing for a period that it no longer keeps.
func (in *request) metricData() object {
	const pageLength = 5 * 24 * time.Hour
	page, _ := strconv.Atoi(in.NextToken)
	from := in.StartTime.Add(time.Duration(page) * pageLength)
	out, status := object{}, "Complete"
	if from.Add(pageLength).Before(in.EndTime) {
		out["NextToken"], status = strconv.Itoa(page+1), "PartialData"
	}
	var results []object
	for _, q := range in.MetricDataQueries {
		stat, age := q.MetricStat, now.Sub(in.StartTime).Hours()/24
		kept := stat.Period >= 3600 || stat.Period >= 300 && age <= 63 || age <= 15
		times, values := []time.Time{}, []float64{}
		for at := from; kept && strings.HasPrefix(stat.Metric.MetricName, "Consumed") && stat.Stat == "Sum" && at.Before(in.EndTime) && at.Before(from.Add(pageLength)); at = at.Add(time.Duration(stat.Period) * time.Second) {
			times, values = append(times, at), append(values, float64(stat.Period*[]int{0, 10, 3}[len(stat.Metric.Dimensions)]))
		}
		results = append(results, object{"Id": q.ID, "StatusCode": status, "Timestamps": times, "Values": values})
	}
	out["MetricDataResults"] = results
	return out
}

func (s *service) read(ctx context.Context, t *testing.T, spec cloudwatch.LiveSpec) (*metrics.History, finding.Errors) {
	t.Helper()
	server := httptest.NewServer(s)
	defer server.Close()
	for name, value := range cli.Offline {
		t.Setenv(name, value)
	}
	t.Setenv("AWS_PROFILE", "")
	t.Setenv("AWS_ENDPOINT_URL", server.URL)
	var es finding.Errors
	live := spec.Compile(&es, finding.At("cloudwatch"))
	Valid(t, es)
	sources, es := live.Read(ctx, "us-east-1", "orders", now)
	if len(es) > 0 {
		return nil, es
	}
	return metrics.NewReading(&es, "orders", nil, nil).History(sources)
}

func TestReadsEachStretchAtItsFinestPeriod(t *testing.T) {
	h, es := new(service).read(t.Context(), t, cloudwatch.LiveSpec{Days: new(70)})
	Valid(t, es)
	Equal(t, "the end", h.Start.Add(h.Length.Duration()), now.Truncate(24*time.Hour))
	for target, rate := range map[table.Target]units.Rate{{Direction: table.Read}: 10, {Index: "by_date", Direction: table.Write}: 3} {
		got := h.Targets[target].Consumed
		Near(t, "total", got.Values.Total(), units.Units(rate)*70*86400, 1e-9)
		Equal(t, "missing minutes", got.Missing, 0)
		Equal(t, "minutes of hourly sums", got.Coarse, 8*units.Day)
	}
}

func TestNamedIndexesAreNotDiscovered(t *testing.T) {
	s := new(service)
	h, es := s.read(t.Context(), t, cloudwatch.LiveSpec{Days: new(1), Indexes: []string{}, End: new("2026-12-30T10:00:30Z")})
	Valid(t, es)
	Equal(t, "calls", fmt.Sprint(s.calls, h.Indexes(), h.Start, h.Length), "[GetMetricData] [] 2026-12-29 10:00:00 +0000 UTC 1440")
}

func TestRetries(t *testing.T) {
	s := new(service)
	s.intercept = func(_ string, w http.ResponseWriter, _ *http.Request) bool {
		if len(s.calls) == 1 {
			answer(w, http.StatusBadRequest, object{"__type": "Throttling"})
		}
		return len(s.calls) == 1
	}
	_, es := s.read(t.Context(), t, cloudwatch.LiveSpec{Days: new(1), Indexes: []string{}})
	Valid(t, es)
	Equal(t, "calls", len(s.calls), 2)
}

func TestErrorsNameTheirCause(t *testing.T) {
	refuse := func(which, code string) *service {
		return &service{intercept: func(operation string, w http.ResponseWriter, _ *http.Request) bool {
			switch operation {
			case "/": // STS speaks XML
				w.WriteHeader(http.StatusForbidden)
				_, _ = io.WriteString(w, "<ErrorResponse><Error><Code>AccessDenied</Code></Error></ErrorResponse>")
			case which:
				answer(w, http.StatusForbidden, object{"__type": code})
			}
			return operation == which
		}}
	}
	for want, s := range map[string]*service{
		"cloudwatch:ListMetrics is missing":   refuse("ListMetrics", "AccessDenied"),
		"cloudwatch:GetMetricData is missing": refuse("GetMetricData", "AccessDeniedException"),
		"Sign in again":                       refuse("ListMetrics", "ExpiredToken"),
	} {
		_, es := s.read(t.Context(), t, cloudwatch.LiveSpec{})
		Contains(t, es.String(), want)
	}
	_, es := refuse("/", "").read(t.Context(), t, cloudwatch.LiveSpec{Role: new("arn:aws:iam::123456789012:role/reader")})
	Contains(t, es.String(), "sts:AssumeRole is missing")
	_, es = new(service).read(t.Context(), t, cloudwatch.LiveSpec{Profile: new("absent")})
	Contains(t, es.String(), "absent")
}

func TestAReadThatHangsEnds(t *testing.T) {
	hang := func(then func()) *service {
		return &service{intercept: func(_ string, _ http.ResponseWriter, r *http.Request) bool {
			then()
			<-r.Context().Done()
			return true
		}}
	}
	_, es := hang(func() {}).read(t.Context(), t, cloudwatch.LiveSpec{Timeout: new(units.Seconds(1))})
	Contains(t, es.String(), "within 1 second", "timeout_seconds")

	ctx, cancel := context.WithCancel(t.Context())
	_, es = hang(cancel).read(ctx, t, cloudwatch.LiveSpec{})
	Contains(t, es.String(), "cancelled")
}

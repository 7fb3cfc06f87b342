package spark

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
)

// A driverLog takes what spark-submit prints, and passes on the few lines that
// a user needs: the driver's notices, and warnings such as a lost executor.
type driverLog struct {
	notice  func(string)
	verbose bool // pass on every line

	unfinished []byte
	recent     []string
}

func (l *driverLog) Write(p []byte) (int, error) {
	l.unfinished = append(l.unfinished, p...)
	for {
		line, rest, found := bytes.Cut(l.unfinished, []byte("\n"))
		if !found {
			return len(p), nil
		}
		for plain := range strings.SplitSeq(plainEntry(line), "\n") {
			l.add(plain)
		}
		l.unfinished = rest
	}
}

// plainEntry puts a line of Spark's structured log in the layout of its plain one.
func plainEntry(line []byte) string {
	var entry struct{ TS, Level, Logger, Msg string }
	if json.Unmarshal(line, &entry) != nil || entry.Level == "" {
		return string(line)
	}
	return fmt.Sprintf("%s %s %s: %s", entry.TS, entry.Level, entry.Logger, entry.Msg)
}

func (l *driverLog) add(line string) {
	const kept = 5
	if notice, ok := strings.CutPrefix(line, "gravlink-notice: "); ok {
		l.notice(notice)
		return
	}
	if l.verbose {
		l.notice("spark: " + strings.ReplaceAll(line, "\t", "  "))
	} else if warning := schedulerWarning(line); warning != "" {
		l.notice("spark: " + warning)
	}
	isFrame := strings.HasPrefix(line, "\t")
	isChatter := strings.HasPrefix(line, "WARNING: ") || strings.Contains(line, " INFO ")
	if line != "" && !isFrame && !isChatter {
		l.recent = append(l.recent[max(0, len(l.recent)-kept+1):], line)
	}
}

// schedulerWarning returns the message of a warning or error about tasks,
// executors or the master, and "" for any other line.
func schedulerWarning(line string) string {
	for _, level := range [...]string{" WARN ", " ERROR "} {
		_, entry, _ := strings.Cut(line, level)
		logger, message, _ := strings.Cut(entry, ": ")
		for _, topic := range [...]string{"Scheduler", "TaskSetManager", "AppClient"} {
			if strings.Contains(logger, topic) {
				return message
			}
		}
	}
	return ""
}

// lastLines is the best account of a failure that the driver did not report.
func (l *driverLog) lastLines() string {
	return strings.Join(l.recent, " | ") + " " + string(l.unfinished)
}

//go:build unix

package main

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/gravlink/gravlink/internal/graphtest"
)

func TestMain(m *testing.M) {
	if os.Getenv("BE_THE_SERVICE") != "" {
		main()
		return
	}
	m.Run()
}

// launch runs the service as a process, on a free loopback port.
func launch(t *testing.T, path string) (*exec.Cmd, client) {
	cmd := exec.CommandContext(t.Context(), os.Args[0], "-port", "0", path)
	cmd.Env = append(os.Environ(), "BE_THE_SERVICE=1")
	log := bufio.NewReader(graphtest.Must(cmd.StderrPipe()))
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { cmd.Wait() })
	line, _ := log.ReadString('\n')
	_, url, ok := strings.Cut(strings.TrimSpace(line), "serving on ")
	if !ok {
		t.Fatalf("the service said %q", line)
	}
	return cmd, client{t: t, url: url}
}

// stall begins an upload, and leaves the service waiting for its body.
func (c client) stall() {
	conn := graphtest.Must(net.Dial("tcp", strings.TrimPrefix(c.url, "http://")))
	c.t.Cleanup(func() { conn.Close() })
	io.WriteString(conn, "POST /links HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"+
		"Content-Length: 99\r\nExpect: 100-continue\r\n\r\n")
	graphtest.Must(conn.Read(make([]byte, 1)))
}

func TestNoSignalLosesAnAcknowledgedLink(t *testing.T) {
	const writers, linksBeforeSignal = 4, 20
	// Under nohup the service would inherit an ignored SIGHUP. One that is caught here starts with its default there.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP)
	defer signal.Reset(syscall.SIGHUP)
	path := savedModel(t)
	var acknowledged []string
	for round, sent := range []os.Signal{syscall.SIGKILL, syscall.SIGHUP, syscall.SIGTERM, syscall.SIGKILL} {
		cmd, c := launch(t, path)
		c.stall()
		nodes := make(chan string)
		var load sync.WaitGroup
		for writer := range writers {
			load.Go(func() {
				for i := 0; ; i++ {
					node := fmt.Sprint("new", round, "-", writer, "-", i)
					body := strings.NewReader(fmt.Sprintf(`[{"U": %q, "V": "1"}]`, node))
					response, err := http.Post(c.url+"/links", "application/json", body)
					if err != nil {
						return
					}
					if response.Body.Close(); response.StatusCode != http.StatusOK {
						return
					}
					nodes <- node
				}
			})
		}
		go func() { load.Wait(); close(nodes) }()
		goal := len(acknowledged) + linksBeforeSignal
		for node := range nodes {
			if acknowledged = append(acknowledged, node); len(acknowledged) == goal {
				cmd.Process.Signal(sent)
			}
		}
		if len(acknowledged) < goal {
			t.Fatalf("the service stopped taking links before it was %v", sent)
		}
		cmd.Wait()
	}
	_, c := launch(t, path)
	for _, node := range acknowledged {
		c.call(http.StatusOK, "GET", "/suggestions?k=0&node="+node, "")
	}
}

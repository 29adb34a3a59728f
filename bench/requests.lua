-- For wrk: goes round the lines of a file, each a JSON body to post or else a path to get.
local requests, sent = {}, 0

function init(args)
  for line in io.lines(args[1]) do
    local is_body = line:sub(1, 1) == "{"
    local headers = { ["Content-Type"] = "application/json" }
    requests[#requests + 1] = is_body and wrk.format("POST", "/v1/chat", headers, line) or wrk.format("GET", line)
  end
end

function request()
  sent = sent + 1
  return requests[sent % #requests + 1]
end

function done(summary, latency)
  print(string.format('{"median": %f, "mean": %f, "errors": %d}', latency:percentile(50), latency.mean, summary.errors.status))
end

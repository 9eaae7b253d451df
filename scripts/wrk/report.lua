-- Ends a run of wrk with one line of JSON, in exact numbers and fixed units.
--   wrk -s scripts/wrk/report.lua http://127.0.0.1:8080/rest/hello
--
-- From the environment:
--   WRK_METHOD, WRK_BODY   the request
--   WRK_SCRIPT             another script to run; its own done() is still called
--   WRK_CSV, WRK_LABEL     append a row with this label to this file, in place of the JSON

wrk.method = os.getenv("WRK_METHOD") or wrk.method
wrk.body = os.getenv("WRK_BODY") or wrk.body

if os.getenv("WRK_SCRIPT") then
  local ok, problem = pcall(dofile, os.getenv("WRK_SCRIPT"))
  if not ok then
    -- wrk would go on with plain GETs, and measure something else.
    io.stderr:write(tostring(problem), "\n")
    os.exit(1)
  end
end

local ERROR_KINDS = { "connect", "read", "write", "timeout", "status" }

-- Denser towards the tail, in thousandths of a percent: { up to, step }.
local LADDER = { { 99000, 500 }, { 99900, 50 }, { 99990, 10 } }

local function percentile(latency, percent)
  -- wrk gives 0 for a percentile that lies beyond its last sample.
  local micros = latency:percentile(percent)
  return micros > 0 and micros or latency.max
end

local function percentiles(latency)
  local points, at = {}, 0
  for _, rung in ipairs(LADDER) do
    while at < rung[1] do
      at = at + rung[2]
      points[#points + 1] = string.format("[%.3f,%d]", at / 1000, percentile(latency, at / 1000))
    end
  end
  points[#points + 1] = string.format("[100,%d]", latency.max)
  return table.concat(points, ",")
end

local function print_json(summary, latency)
  local errors = {}
  for i, kind in ipairs(ERROR_KINDS) do
    errors[i] = string.format('"%s":%d', kind, summary.errors[kind])
  end
  local timed = latency.max > 0
  io.write(string.format(
    '\n{"wrk":{"micros":%d,"requests":%d,"bytes":%d,"errors":{%s},"meanMicros":%.1f,"maxMicros":%d,"percentiles":[%s]}}\n',
    summary.duration, summary.requests, summary.bytes, table.concat(errors, ","),
    timed and latency.mean or 0, latency.max, timed and percentiles(latency) or ""))
end

local function append_csv(path, summary, latency)
  local row = {
    os.date("!%Y-%m-%dT%H:%M:%SZ"),
    '"' .. (os.getenv("WRK_LABEL") or ""):gsub('"', '""') .. '"',
    string.format("%.3f,%d,%.1f", summary.duration / 1e6, summary.requests, summary.requests * 1e6 / summary.duration),
  }
  -- wrk's correction for stalls loses the samples of pipelined requests; a tail below the median shows that.
  local timed = latency.max > 0 and latency:percentile(90) >= latency:percentile(50) and latency:percentile(50) > 0
  for _, percent in ipairs({ 50, 90, 99, 99.9, 100 }) do
    row[#row + 1] = timed and string.format("%d", percentile(latency, percent)) or ""
  end
  local errors = 0
  for _, kind in ipairs(ERROR_KINDS) do
    row[#row + 1] = string.format("%d", summary.errors[kind])
    errors = errors + summary.errors[kind]
  end
  row[#row + 1] = tostring(errors == 0 and summary.requests > 0)

  local file = assert(io.open(path, "a"))
  if file:seek("end") == 0 then
    file:write("time,command,seconds,requests,rps,p50Micros,p90Micros,p99Micros,p999Micros,maxMicros,",
      table.concat(ERROR_KINDS, "Errors,"), "Errors,valid\n")
  end
  file:write(table.concat(row, ","), "\n")
  file:close()
end

local their_done = done

function done(summary, latency, requests)
  if their_done then
    their_done(summary, latency, requests)
  end
  local csv = os.getenv("WRK_CSV")
  if csv then
    append_csv(csv, summary, latency)
  else
    print_json(summary, latency)
  end
end

-- Activates devices chosen at random from device-0 .. device-(N-1), whose keys are key-0 .. key-(N-1).
--
--   wrk -c 64 -d 10s -s scripts/wrk/activate.lua http://127.0.0.1:8080/auth/gw/active -- 10000
--
-- The argument is N; without it, 10000.

-- Building a request costs wrk more than sending it, so this many are kept.
local MAX_KEPT = 100000

local threads = 0
local devices
local kept = {}

function setup(thread)
  threads = threads + 1
  thread:set("thread_number", threads)
end

function init(args)
  devices = tonumber(args[1] or 10000)
  if not devices or devices < 1 or devices % 1 ~= 0 then
    io.stderr:write("activate.lua: the number of devices must be a whole number, 1 or more: " .. args[1] .. "\n")
    os.exit(2)
  end
  -- Threads, and short runs one after another, must not all visit the same few devices.
  math.randomseed(os.time() * 1000 + (thread_number or 0))
  wrk.method = "POST"
  wrk.headers["Content-Type"] = "application/json"
end

function request()
  local n = math.random(0, devices - 1)
  local text = kept[n]
  if not text then
    text = wrk.format(nil, nil, nil, string.format('{"devSn":"device-%d","devKey":"key-%d"}', n, n))
    if n < MAX_KEPT then
      kept[n] = text
    end
  end
  return text
end

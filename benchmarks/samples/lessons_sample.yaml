# Invented, model-labelled lessons, as [problem, solution]. Those under one name are the same
# problem; those under `alone` are other problems of the same fields. The thresholds in
# memory/lessons/likeness.py were fitted to `tuning` alone.
tuning:
  pool:
    - [The API hung under load because database connections were never returned to the pool., Close each connection in a finally block.]
    - ["Workers failed with 'too many clients': the report job opened a Postgres connection per row and leaked it.", Use a with block so that the connection is always released.]
    - [Connection pool exhausted after an exception in the checkout handler left sessions open., Wrap the session in a context manager.]
  audit:
    - [Forgot to log the course_created event after inserting the course., Insert the event right after the entity.]
    - ["New invoices were missing from the audit trail, as no event was written on creation.", Emit invoice_created in the same mutation.]
    - [Creating a team did not record an event so the activity feed stayed empty., Log team_created after the insert.]
  zones:
    - [Reminders went out an hour late after the clocks changed., Store times in UTC and convert to the user's time zone when scheduling.]
    - [The daily report counted orders on the wrong day because timestamps were naive local time., Use timezone-aware datetimes in UTC everywhere.]
    - [Bookings made from Sydney showed the wrong time since the server assumed its own time zone., Save UTC with the zone and convert for display.]
  queries:
    - [The orders page ran one SQL query per row to fetch each customer., Load the customers eagerly with a join.]
    - [N+1 queries made the project list take eight seconds., Prefetch the related tasks in one query.]
    - [Rendering comments hit the database once for every author., Batch the lookups with select_related.]
  sleeps:
    - [The login test failed at random on CI because it slept two seconds and then checked the page., Wait for the element instead of sleeping.]
    - [Flaky end-to-end test; a fixed delay was too short on slow runners., Poll until the condition holds.]
    - [The upload spec passes locally and times out intermittently in the pipeline., Replace the hard-coded sleep with an explicit wait for the response.]
  repeats:
    - [Customers were charged twice when the payment webhook was delivered again., Store the event id and ignore repeats.]
    - [The queue redelivered a message and we sent the same email two times., Make the consumer idempotent with a unique key on the message id.]
    - [Retried requests created duplicate orders., Require an idempotency key and return the first result.]
  effects:
    - [The dashboard re-rendered forever because useEffect depended on an object made in each render., Memoise the object with useMemo.]
    - [Infinite fetch loop in the profile component; the effect's dependency array held a new function every time., Wrap it in useCallback.]
    - [React warned 'maximum update depth exceeded' as an effect set state that it also depended on., Fix the dependency array.]
  alone:
    - [A migration locked the users table for ten minutes., Create the index concurrently.]
    - [Two transactions deadlocked while updating accounts in opposite order., Always lock rows in id order.]
    - [The search query was slow because it scanned the whole table., Add an index on the email column.]
    - [Reads from the replica missed rows that had just been written., Read from the primary after a write.]
    - [Tests passed alone but failed together since they shared a database., Roll back a transaction after each test.]
    - [The mock hid a changed function signature so tests stayed green., Use autospec.]
    - [The CI cache kept an old dependency., Put the lock file's hash in the cache key.]
    - [Webhook signatures failed to verify because the body was parsed first., Verify the raw bytes.]
    - [Totals were a cent off because prices were floats., Store integer cents.]
    - [List items lost their input state when reordered., Use stable ids as React keys.]
    - [The modal let keyboard focus escape to the page behind., Trap focus and restore it on close.]
    - [Access tokens appeared in the request log., Redact the Authorization header.]
    - [The API returned 429 during the nightly import., Throttle requests and honour Retry-After.]
    - [Confirmation emails landed in spam., Set up SPF and DKIM for the domain.]
check:
  encoding:
    - [Umlauts in the imported CSV turned into garbage on Windows., Open the file with encoding utf-8 explicitly.]
    - [UnicodeDecodeError when reading a customer's export with accented names., Specify the encoding when opening the file.]
    - [Japanese text was mangled because the script relied on the platform's default charset., Always read and write as UTF-8.]
  timeouts:
    - [The worker hung forever waiting for the geocoding service to answer., Set a timeout on the HTTP request.]
    - [All threads were stuck on a call to a partner API that never responded., Add connect and read timeouts to the client.]
    - [requests.get without a timeout blocked the nightly job for nine hours., Pass timeout=10.]
  stale:
    - [Users saw their old avatar after changing it because the cache was not cleared., Invalidate the cache key on update.]
    - [Product pages showed outdated prices from Redis after an edit., Delete the cached entry whenever the product is saved.]
    - [Revoked permissions kept working until the cached copy expired., Evict the cache when roles change.]
  secrets:
    - [An AWS key was committed to the repository., Rotate the key and add a secret scanner as a pre-commit hook.]
    - [The .env file with production passwords was pushed to GitHub., Change the credentials and ignore the file in git.]
    - [A hard-coded API token was found in the git history., Revoke it and load secrets from the environment.]
  pins:
    - [The build broke overnight when a library released a new major version., Pin dependencies with a lock file.]
    - [Production installed newer packages than we had tested., Commit the lock file and install from it.]
    - [An unpinned transitive dependency changed and the deploy crashed., Lock all versions.]
  memory:
    - [The importer ran out of memory reading a 6 GB file at once., Stream it line by line.]
    - [The export pod was OOM-killed because it loaded every row into a list., Iterate in chunks.]
    - [Large uploads crashed the server since the whole body was held in RAM., Stream the upload to disk in chunks.]
  tenants:
    - [Any user could read another user's invoice by changing the id in the URL., Check ownership before returning the record.]
    - [The documents endpoint returned other tenants' data., Filter every query by the caller's tenant.]
    - [Missing authorisation check let members delete projects that were not theirs., Verify that the user owns the project.]
  alone:
    - [The CSV parser split fields that contained commas., Use the csv module rather than split.]
    - [Shell scripts failed in the container because git had converted line endings., Set eol=lf in .gitattributes.]
    - [The Docker build took twenty minutes., Copy the requirements before the source so that layers are cached.]
    - [The deploy dropped requests in flight., Handle SIGTERM and drain connections.]
    - [The TLS certificate expired on a Sunday., Renew automatically and alert two weeks before.]
    - [The disk filled up with log files., Rotate logs daily.]
    - [The search box allowed SQL injection., Use bound parameters.]
    - [The browser blocked calls to the API with a CORS error., Allow the frontend's origin.]
    - [Redis became a bottleneck because KEYS ran on every request., Use SCAN or keep a set of the keys.]
    - [A mutable default argument shared a list between calls., Default to None.]
    - [Session cookies were sent over plain HTTP., Set the Secure flag.]
    - [The nightly job ran on both servers at once., Take an advisory lock.]
    - [A force push erased a colleague's commits., Protect the main branch.]
    - [Images made the page jump while loading., Give each a width and a height.]
# The first lesson of each group above, as someone might record it a second time.
restated:
  pool: [API hangs under heavy load since DB connections are not given back to the pool., Always close the connection in finally.]
  audit: [No course_created event was logged when a course was inserted., Log the event after the insert.]
  zones: [Reminder emails were an hour off after the daylight saving change., Keep times in UTC; convert to the user's zone.]
  queries: [Orders page fetches each customer with a separate query., Join and load eagerly.]
  sleeps: [Login test is flaky on CI because of a fixed sleep., Use an explicit wait for the element.]
  repeats: [A repeated payment webhook double-charged a customer., Deduplicate by event id.]
  effects: [Endless re-render of the dashboard caused by an object in useEffect's dependencies., useMemo around the object.]
  encoding: [CSV import garbles umlauts under Windows., Pass encoding='utf-8' to open.]
  timeouts: [Geocoding call blocks the worker indefinitely., Give the request a timeout.]
  stale: [Old avatar is still shown after an update., Clear the cache entry when it changes.]
  secrets: [Someone checked an AWS access key into git., Rotated it and set up secret scanning before commits.]
  pins: [A new major release of a library broke our build., Use a lock file to pin versions.]
  memory: [Import of a huge file exhausts memory., Read it as a stream of lines.]
  tenants: [Editing the invoice id in the URL shows other users' invoices., Add an ownership check.]

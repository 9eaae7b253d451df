/** The service of the Dubbo Mesh contest, under the name that its clients send. */
@NullMarked
package com.alibaba.dubbo.performance.demo.provider;

import org.jspecify.annotations.NullMarked;
